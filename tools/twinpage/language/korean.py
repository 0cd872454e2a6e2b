"""Korean."""

from twinpage.language.model import Bounds, Language
from twinpage.language.units import Reading, or_times, read_hour, times
from twinpage.language.vocabulary import Vocabulary

_COUNTERS = "개건명번원줄행회"
_UNITS: dict[str, Reading] = {
    "만": or_times(10**4),  # it also means "only", unless something is counted
    **{f"만{counter}": times(10**4) for counter in _COUNTERS},
    **{f"만 {counter}": times(10**4) for counter in _COUNTERS},
    "백만": times(10**6),
    "천만": times(10**7),
    "조": or_times(10**12),  # it also numbers the articles of a law
    "시": read_hour,
}
_VOCABULARY = Vocabulary("""
설치:install 설정:config,set 구성:config 기본:default 매개변수:parameter 파라미터:parameter 인자:argument
함수:function 메서드:method 변수:variable 타입:type 객체:object 속성:property,attribute 인터페이스:interface
모듈:module 컴포넌트:component 파일:file 디렉:directory 폴더:folder 경로:path 명령:command 코드:code
예제:example 예시:example 문서:document 버전:version 사용자:user 서비스:service 서버:server
클라이언트:client 요청:request 응답:response 데이터:data 모델:model 작업:task 프로젝트:project
프로세스:process 노드:node 환경:environment 의존:dependency 플러그인:plugin 도구:tool 시스템:system
애플리케이션:application 페이지:page 버튼:button 클릭:click 선택:select 옵션:option 입력:input 출력:output
반환:return 호출:call 생성:create,generate 삭제:delete 제거:remove 추가:add 변경:change 업데이트:update
편집:edit 저장:save 로드:load 다운로드:download 가져오:import 내보내:export 실행:run 시작:start 빌드:build
배포:deploy 테스트:test 확인:check 오류:error 에러:error 예외:exception 실패:fail 경고:warning 참고:note
문제:problem,issue 지원:support 최적화:optimize 성능:performance 보안:security 권한:permission
인증:authenticate 이름:name 설명:description 정의:define 구현:implement 사용:use 포함:contain,include
제공:provide 필요:need,require 비활성:disable 활성:enable 표시:show,display 스타일:style 색상:color
테마:theme 아이콘:icon 이미지:image 제목:title 콘텐츠:content 내용:content 텍스트:text 문자열:string
목록:list 배열:array 테이블:table 필드:field 요소:element 인덱스:index 크기:size 상태:state,status
이벤트:event 메시지:message 로그:log 시간:time 메모리:memory 캐시:cache 포트:port 연결:connect 링크:link
검색:search 접근:access 변환:convert 처리:process,handle 렌더링:render 커밋:commit 브랜치:branch
저장소:repository 결과:result 형식:format 구조:structure 단계:step 참조:reference 기능:feature 개요:overview
가이드:guide 개발:develop 관리:manage 리소스:resource 모드:mode 템플릿:template 규칙:rule 언어:language
구문:syntax 스크립트:script 브라우저:browser 레이아웃:layout 메뉴:menu 태그:tag 자동:automatic 수동:manual
로컬:local 전역:global 정적:static 동적:dynamic 현재:current 여러:multiple 모든:all 마지막:last 경우:if
다음:following 정보:information 자세:detail 권장:recommend 지정:specify 커스텀:custom 확장:extend 복사:copy
호환:compatible 값:value 클래스:class 라이브러리:library 패키지:package 사이트:site 새로:new
""")


class Korean(Language):
    """Adds a banner, a vocabulary, and words for numbers and limits to what CLDR knows."""

    code = "ko"
    inflects = False
    other_labels = ("한글", "韩文", "韩语")
    banner = "이 문서는 {language} 원문 {link}에서 생성되었습니다. 직접 수정하지 마세요."
    generated_banner = r"(?:에서|부터).{0,20}(?:생성|번역).{0,80}(?:수정|편집)하지 ?마"
    upkeep = "수정 편집 생성 번역 원문 원본"
    switch_caption = "언어"
    finished = "니다|세요"
    noun_items = True
    example = r"(?:예|예시|예를 들어|출력|입력|오류)[,:]?\s?"
    wordiness = 1.0
    other_units = _UNITS
    minus = ("마이너스", "영하")
    bounds = Bounds(above="#.{0,4}초과", at_least="#.{0,4}이상", below="#.{0,4}미만", at_most="#.{0,4}이하")
    number_words = """
        0 영 제로 없*; 1 한 하나* 첫* 단일* 각* 일* 한번*; 2 두 둘* 이중* 양* 쌍* 두번*; 3 세 셋* 삼 서드*;
        4 네 넷*; 5 다섯*; 6 여섯*; 7 일곱*; 8 여덟*; 9 아홉*; 10 열 십; 20 스물* 스무; 100 백; 1000 천;
        10000 만; 1000000 백만*; 0.5 반 절반*; 50 절반*
    """

    def find_keywords(self, text: str) -> list[str]:
        """Translate the everyday technical words of a text."""
        return _VOCABULARY.find_english(text)
